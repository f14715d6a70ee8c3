//! Giving a program a root of its own, in which only its view exists.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::Path;

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, DumpableBehavior};
use rustix::thread::UnshareFlags;

use super::{Access, Confinement};
use crate::base::Sorting;

const TEMPORARY: [&str; 2] = ["/tmp", "/dev/shm"];
const STREAMS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

pub(super) fn enter(Confinement { view, temporary, mount_point: root, .. }: &Confinement) -> io::Result<()> {
    unshare()?;
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    mount_empty(root)?;
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    // Sorted, so that a folder comes before what lies in it.
    let mut mounts: Vec<_> = view.paths.iter().map(|(path, &access)| (&**path, &**path, access)).collect();
    mounts.extend(TEMPORARY.map(|path| (Path::new(path), &**temporary, Access::Write)));
    mounts.order_by_key(|&(path, ..)| path);
    // What the program's user cannot reach needs no mount.
    mounts.retain(|(_, source, _)| source.exists());
    for &(path, source, access) in &mounts {
        let target = inside(path);
        if source.is_dir() {
            fs::create_dir_all(&target)?;
        } else if !target.exists() {
            fs::create_dir_all(target.parent().unwrap_or(root))?;
            File::create_new(&target)?;
        }
        match access {
            Access::Closed if source.is_dir() => mount_empty(&target)?,
            Access::Closed => mount::mount_bind("/dev/null", &target)?,
            Access::Read | Access::Write => mount::mount_bind_recursive(source, &target)?,
        }
    }
    let streams = STREAMS.map(|(link, target)| (Path::new(link), Path::new(target)));
    for (link, target) in view.links.iter().map(|(link, target)| (&**link, &**target)).chain(streams) {
        let link = inside(link);
        if link.symlink_metadata().is_err() {
            fs::create_dir_all(link.parent().unwrap_or(root))?;
            symlink(target, link)?;
        }
    }
    set_read_only(root, true)?;
    // A device can be written to as it is.
    for (path, ..) in mounts.iter().filter(|(_, source, access)| *access == Access::Write && !is_device(source)) {
        set_read_only(&inside(path), false)?;
    }
    process::chdir(root)?;
    process::pivot_root(".", ".")?;
    Ok(mount::unmount(".", UnmountFlags::DETACH)?)
}

fn is_device(path: &Path) -> bool {
    !path.is_dir() && !path.is_file()
}

/// The program keeps its user id. Its own network has no address and no abstract socket of ours.
#[allow(unsafe_code, reason = "unshare has no safe wrapper")]
fn unshare() -> io::Result<()> {
    let (user, group) = (process::geteuid().as_raw(), process::getegid().as_raw());
    // SAFETY: the flags leave the table of file descriptors alone.
    unsafe { rustix::thread::unshare_unsafe(UnshareFlags::NEWUSER | UnshareFlags::NEWNS | UnshareFlags::NEWNET) }?;
    // Or the files below would be root's.
    process::set_dumpable_behavior(DumpableBehavior::Dumpable)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
}

fn mount_empty(target: &Path) -> io::Result<()> {
    Ok(mount::mount("tmpfs", target, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, c"mode=755")?)
}

/// Makes the mount at `path` and all beneath it read-only, or that one mount writable again.
#[allow(unsafe_code, reason = "mount_setattr has no wrapper")]
fn set_read_only(path: &Path, is_read_only: bool) -> io::Result<()> {
    const READ_ONLY: u64 = 1;
    let path = CString::new(path.as_os_str().as_bytes())?;
    // The fields of `mount_attr`: what to set, what to clear, and two that stay 0.
    let (attributes, flags): ([u64; 4], _) =
        if is_read_only { ([READ_ONLY, 0, 0, 0], libc::AT_RECURSIVE) } else { ([0, READ_ONLY, 0, 0], 0) };
    // SAFETY: both pointers lead to live values, and the size is that of the second.
    let status = unsafe {
        let size = size_of_val(&attributes);
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, path.as_ptr(), flags, attributes.as_ptr(), size)
    };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
