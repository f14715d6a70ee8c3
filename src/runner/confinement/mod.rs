//! Keeping a program to its own folder, with no root and no set-up.
//!
//! There are two ways to hide files, because no one of them is on every machine. User namespaces hide
//! the most, but Ubuntu 24.04 and Docker forbid them. Landlock works there, but needs Linux 6.2. A
//! seccomp filter goes with either, and takes away the network.

mod toolchains;
mod view;

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(super) use view::{Access, View};

cfg_if::cfg_if! {
    if #[cfg(target_os = "linux")] {
        mod landlock_rules;
        mod namespaces;
        mod syscalls;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Method {
    Namespaces,
    Landlock,
}

/// What holds one program.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Confinement {
    pub(super) method: Method,
    pub(super) view: View,
    /// With namespaces, the program has this folder as `/tmp` and `/dev/shm`.
    pub(super) temporary: PathBuf,
    /// An empty folder on which namespaces can build the program's root.
    pub(super) mount_point: PathBuf,
}

impl Confinement {
    /// Confines this process, which must have one thread, and all that it starts. It ends up in `folder`.
    #[cfg(target_os = "linux")]
    pub(super) fn enter(&self, folder: &Path) -> io::Result<()> {
        use rustix::thread::{CapabilitySet, CapabilitySets};

        let hides_sockets = match self.method {
            Method::Namespaces => {
                namespaces::enter(self)?;
                landlock_rules::scope_signals()?;
                true
            }
            Method::Landlock => landlock_rules::enter(&self.view)?,
        };
        std::env::set_current_dir(folder)?;
        // The filter forbids new privileges, so not even root gets these back by starting a program.
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        syscalls::filter(hides_sockets).map_err(io::Error::other)
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn enter(&self, _folder: &Path) -> io::Result<()> {
        Err(io::Error::from_raw_os_error(libc::ENOSYS))
    }
}
