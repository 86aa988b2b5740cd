//! Work for the page, each piece on its own thread. The page asks for news until a job ends, and a job that
//! nobody asks about is stopped, so a closed tab leaves no search running.

use std::collections::HashMap;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::Value;

use crate::limits::{Signals, searching_thread};

/// How long a request waits for a job to end before it answers with the progress.
const WAIT: Duration = Duration::from_millis(150);
/// A job is stopped and forgotten once nobody has asked about it for this long.
const PATIENCE: Duration = Duration::from_secs(4);
const MAX_RUNNING: usize = 32;

/// An error is shown to the user as it is.
pub type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// One failed job must not make every later one fail, so a poisoned lock is taken as it is.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum News {
    Progress(Value),
    Result(Value),
    Error(String),
}

impl News {
    fn is_final(&self) -> bool {
        !matches!(self, News::Progress(_))
    }
}

pub struct Job {
    pub signals: Arc<Signals>,
    news: Mutex<News>,
    has_ended: Condvar,
    last_asked: Mutex<Instant>,
}

impl Job {
    pub fn is_stopped(&self) -> bool {
        self.signals.is_stopped()
    }

    pub fn report(&self, progress: impl Serialize) {
        *lock(&self.news) = News::Progress(serde_json::to_value(progress).unwrap_or_default());
    }
}

/// The page chooses each job's name, so it can stop one that has not answered yet.
#[derive(Default)]
pub struct Jobs(Mutex<HashMap<String, Arc<Job>>>);

impl Jobs {
    /// Starts a job and gives its first news.
    pub fn start(&self, name: &str, work: impl FnOnce(&Job) -> Outcome<Value> + Send + 'static) -> News {
        let job = Arc::new(Job {
            signals: Arc::new(Signals::new(Instant::now())),
            news: Mutex::new(News::Progress(Value::Null)),
            has_ended: Condvar::new(),
            last_asked: Mutex::new(Instant::now()),
        });
        {
            let mut jobs = lock(&self.0);
            if jobs.values().filter(|job| !lock(&job.news).is_final()).count() >= MAX_RUNNING {
                return News::Error("Too much is running at once. Stop something, and try again.".into());
            }
            if let Some(replaced) = jobs.insert(name.into(), Arc::clone(&job)) {
                replaced.signals.stop();
            }
        }
        let thread = searching_thread("job").spawn(move || {
            let news = match catch_unwind(AssertUnwindSafe(|| work(&job))) {
                Ok(Ok(result)) => News::Result(result),
                Ok(Err(error)) => News::Error(error.to_string()),
                Err(_) => {
                    News::Error("Proofmate has met a fault of its own; its terminal tells more.".into())
                }
            };
            *lock(&job.news) = news;
            job.has_ended.notify_all();
        });
        match thread {
            Ok(_) => self.news(name),
            Err(error) => News::Error(error.to_string()),
        }
    }

    pub fn news(&self, name: &str) -> News {
        let Some(job) = lock(&self.0).get(name).cloned() else {
            return News::Error("The work was stopped, because the page had fallen silent.".into());
        };
        *lock(&job.last_asked) = Instant::now();
        let waited = job.has_ended.wait_timeout_while(lock(&job.news), WAIT, |news| !news.is_final());
        let news = waited.unwrap_or_else(PoisonError::into_inner).0.clone();
        if news.is_final() {
            lock(&self.0).remove(name);
        }
        news
    }

    pub fn stop(&self, name: &str) {
        if let Some(job) = lock(&self.0).get(name) {
            job.signals.stop();
        }
    }

    pub fn stop_abandoned(&self) {
        for (_, job) in lock(&self.0).extract_if(|_, job| lock(&job.last_asked).elapsed() > PATIENCE) {
            job.signals.stop();
        }
    }
}
