//! Replacing a file without losing what it held. Every command writes its files through here.
//!
//! The new content goes into a temporary file that has no name, so a run that fails or is killed
//! leaves the old file whole and nothing beside it. Only [`Replacement::finish`] touches the folder.
//!
//! One rule decides on a backup: the old content is kept as `FILE.bak` (or `FILE.bak2`, and so on)
//! unless the new content begins with it, or it is an earlier version that this program wrote itself.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Linux gives up on a chain of symbolic links at the same length.
const MAX_LINKS: usize = 40;

/// The next content of a file. Dropping it without [`Replacement::finish`] leaves the file as it was.
pub struct Replacement {
    draft: BufWriter<File>,
    /// `None` for a device or a pipe, which holds nothing to lose and is written directly.
    path: Option<PathBuf>,
    draft_folder: PathBuf,
}

/// Writes a whole file, and returns the name of the backup if one was made.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<Option<PathBuf>> {
    let mut replacement = Replacement::begin(path)?;
    replacement.write_all(content)?;
    replacement.finish()
}

/// As [`replace`], but without a backup if the file holds exactly `own_earlier`: an earlier version
/// of `content` that this program wrote itself.
pub fn update(path: &Path, content: &[u8], own_earlier: &[u8]) -> io::Result<Option<PathBuf>> {
    let mut replacement = Replacement::begin(path)?;
    replacement.write_all(content)?;
    replacement.finish_over(own_earlier)
}

impl Replacement {
    /// Fails at once if the file cannot be written, so call it before any long work.
    pub fn begin(path: &Path) -> io::Result<Replacement> {
        Replacement::begin_in(path, parent(&follow_links(path)))
    }

    /// The draft has a name for an instant before the rename. This puts that name in `draft_folder`,
    /// which must be on the same file system.
    pub fn begin_in(path: &Path, draft_folder: &Path) -> io::Result<Replacement> {
        // These name an open descriptor, which would go on writing to the old file after a rename.
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| path.starts_with(name));
        let (draft, path) = match metadata(path)? {
            Some(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Some(old) if is_descriptor || !old.is_file() => (File::options().append(true).open(path)?, None),
            Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => (tempfile::tempfile_in(draft_folder)?, Some(follow_links(path))),
        };
        Ok(Replacement {
            draft: BufWriter::with_capacity(1 << 16, draft),
            path,
            draft_folder: draft_folder.into(),
        })
    }

    /// Puts the new content in place, and returns the name of the backup if one was made.
    pub fn finish(self) -> io::Result<Option<PathBuf>> {
        self.finish_over(&[])
    }

    /// As [`Replacement::finish`], with `own_earlier` as in [`update`].
    pub fn finish_over(self, own_earlier: &[u8]) -> io::Result<Option<PathBuf>> {
        let mut draft = self.draft.into_inner().map_err(io::IntoInnerError::into_error)?;
        let Some(path) = self.path else { return Ok(None) };
        draft.sync_all()?;
        draft.rewind()?;
        // The file is examined only now, because it may have changed during a long run.
        let old = metadata(&path)?;
        let needs_backup = old.is_some() && !begins_with(&draft, &path)? && !holds(&path, own_earlier)?;
        let named = give_name(&mut draft, &self.draft_folder, old.map(|old| old.permissions()))?;
        let backup = needs_backup.then(|| back_up(&path)).transpose()?;
        if let Err(failure) = named.persist(&path) {
            let _ = backup.map(fs::remove_file);
            return Err(failure.error);
        }
        // This makes the rename outlast a power cut, on systems that can sync a folder.
        let _ = File::open(parent(&path)).and_then(|folder| folder.sync_all());
        Ok(backup)
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

/// The folder that a file is in, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `None` if there is no such file.
fn metadata(path: &Path) -> io::Result<Option<fs::Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}

/// A symbolic link stays a link: the file behind it is the one to replace, even if it is missing.
fn follow_links(path: &Path) -> PathBuf {
    let target = |link: &PathBuf| Some(parent(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), target).take(MAX_LINKS).last().unwrap_or_default()
}

/// Whether `content` begins with all the bytes of the file at `path`.
fn begins_with(mut content: impl Read, path: &Path) -> io::Result<bool> {
    let (mut file, mut part) = (BufReader::with_capacity(1 << 16, File::open(path)?), Vec::new());
    while let expected @ [_, ..] = file.fill_buf()? {
        part.clear();
        content.by_ref().take(expected.len() as u64).read_to_end(&mut part)?;
        if part != expected {
            return Ok(false);
        }
        file.consume(part.len());
    }
    Ok(true)
}

fn holds(path: &Path, content: &[u8]) -> io::Result<bool> {
    Ok(fs::metadata(path)?.len() == content.len() as u64 && begins_with(content, path)?)
}

/// A file needs some name before it can be renamed. Linux can give it one; elsewhere it is copied.
fn give_name(draft: &mut File, folder: &Path, permissions: Option<fs::Permissions>) -> io::Result<TempPath> {
    let restrict = |file: &File| permissions.clone().map_or(Ok(()), |old| file.set_permissions(old));
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, linkat};
        let source = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(draft));
        let link = |name: &Path| Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        if let Ok(linked) = restrict(draft).and_then(|()| tempfile::Builder::new().make_in(folder, link)) {
            return Ok(linked.into_temp_path());
        }
    }
    // Unlike tempfile's default, this leaves a new file's permissions to the user's umask.
    let mut copy = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    restrict(copy.as_file())?;
    draft.rewind()?;
    io::copy(draft, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path())
}

/// Keeps the file under the first free name of `FILE.bak`, `FILE.bak2` and so on.
fn back_up(path: &Path) -> io::Result<PathBuf> {
    let name = |number: u32| {
        path.with_added_extension(if number == 1 { "bak".into() } else { format!("bak{number}") })
    };
    let free = (1..).map(name).find(|name| name.symlink_metadata().is_err()).expect("some name is free");
    // A second name costs neither time nor space, but not every file system has hard links.
    if fs::hard_link(path, &free).is_err() {
        let copy = tempfile::NamedTempFile::new_in(parent(path))?.into_temp_path();
        fs::copy(path, &copy)?;
        copy.persist_noclobber(&free)?;
    }
    Ok(free)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file's name and content, in order.
    fn listing(folder: &Path) -> Vec<String> {
        let describe = |entry: fs::DirEntry| {
            format!("{}={}", entry.file_name().display(), fs::read_to_string(entry.path()).unwrap())
        };
        let mut files: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(describe).collect();
        files.sort();
        files
    }

    #[test]
    fn a_backup_is_kept_exactly_when_bytes_would_be_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        for content in ["", "one", "one", "one two"] {
            assert_eq!(replace(&path, content.as_bytes()).unwrap(), None);
        }
        assert_eq!(replace(&path, b"one").unwrap(), Some(folder.path().join("a.bak")));
        assert_eq!(update(&path, b"three", b"one").unwrap(), None);
        assert!(update(&path, b"", b"three and more").unwrap().is_some());
        assert_eq!(listing(folder.path()), ["a.bak2=three", "a.bak=one two", "a="]);
    }

    #[test]
    fn nothing_changes_before_the_finish_and_a_change_meanwhile_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let mut replacement = Replacement::begin(&path).unwrap();
        replacement.write_all(b"new").and_then(|()| replacement.flush()).unwrap();
        fs::write(&path, "meanwhile").unwrap();
        #[cfg(unix)]
        assert_eq!(listing(folder.path()), ["a=meanwhile"]);
        replacement.finish().unwrap();
        Replacement::begin(&path).unwrap().write_all(b"abandoned").unwrap();
        assert_eq!(listing(folder.path()), ["a.bak=meanwhile", "a=new"]);
    }

    #[cfg(unix)]
    #[test]
    fn links_permissions_and_devices_stay_what_they_are() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        replace(&link, b"one").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        replace(&link, b"two").unwrap();
        assert!(link.is_symlink() && fs::metadata(&file).unwrap().permissions().mode() & 0o777 == 0o640);
        fs::set_permissions(&file, fs::Permissions::from_mode(0o440)).unwrap();
        assert!(replace(&link, b"three").is_err() && replace(folder.path(), b"three").is_err());
        assert_eq!(listing(folder.path()), ["file.bak=one", "file=two", "link=two"]);

        let (mut reader, writer) = io::pipe().unwrap();
        let name = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&writer));
        assert_eq!(replace(name.as_ref(), b"four").unwrap(), None);
        let mut received = [0; 4];
        reader.read_exact(&mut received).unwrap();
        assert_eq!(&received, b"four");
    }
}
