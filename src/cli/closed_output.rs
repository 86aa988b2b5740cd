//! Ending the program when nobody reads its output any more.

/// Exits as soon as standard output is closed. A search may write nothing for minutes, so waiting for a write
/// to fail would take too long.
#[cfg(unix)]
pub fn exit_when_closed() {
    use rustix::event::{PollFd, PollFlags, poll};

    let watch = || {
        let output = std::io::stdout();
        let mut watched = [PollFd::new(&output, PollFlags::empty())];
        let outcome = rustix::io::retry_on_intr(|| poll(&mut watched, None));
        if outcome.is_ok() && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            std::process::exit(0);
        }
    };
    // Without the thread, the next write still ends the program.
    let _ = std::thread::Builder::new().name("watcher".into()).spawn(watch);
}

/// Here only the next write shows that the output is closed.
#[cfg(not(unix))]
pub fn exit_when_closed() {}
