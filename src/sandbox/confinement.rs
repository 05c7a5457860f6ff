//! Confines a worker before it runs anyone's code: it gives up memory, files and system calls. Each
//! of these is a *layer*, and a system may support only some.

/// The memory limit: enough for three JavaScript heaps, the search, the stacks and the binary itself.
#[cfg(unix)]
const ADDRESS_SPACE: u64 = 768 * 1024 * 1024;

/// Lowers the priority of this thread, and of those that start later.
pub fn yield_the_processor() {
    // SAFETY: it takes and returns plain numbers.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::nice(10)
    };
}

/// Applies the layers that new threads inherit. Returns those that took hold.
pub fn before_threads() -> Vec<&'static str> {
    let mut layers = vec!["process"];
    #[cfg(unix)]
    if limit_memory().is_ok() {
        layers.push("memory limit");
    }
    #[cfg(target_os = "linux")]
    linux::close_inherited_files();
    #[cfg(target_os = "linux")]
    if linux::deny_files().unwrap_or(false) {
        layers.push("Landlock");
    }
    layers
}

/// Limits the address space and forbids core dumps. Each is tried even if the other fails.
#[cfg(unix)]
fn limit_memory() -> std::io::Result<()> {
    let address_space = rlimit::Resource::AS.set(ADDRESS_SPACE, ADDRESS_SPACE);
    let core_dumps = rlimit::Resource::CORE.set(0, 0);
    address_space.and(core_dumps)
}

/// Applies the layer that forbids starting threads. Returns it if it took hold.
pub fn after_threads() -> Option<&'static str> {
    #[cfg(target_os = "linux")]
    if linux::deny_system_calls().is_ok() {
        return Some("seccomp");
    }
    None
}

#[cfg(target_os = "linux")]
mod linux {
    use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetStatus};
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    /// The system calls that stay: for memory, time, the pipes that are open, and the watchdog's waits.
    const ALLOWED: [libc::c_long; 18] = [
        libc::SYS_read,
        libc::SYS_write,
        libc::SYS_brk,
        libc::SYS_mmap,
        libc::SYS_mremap,
        libc::SYS_munmap,
        libc::SYS_mprotect,
        libc::SYS_madvise,
        libc::SYS_futex,
        libc::SYS_sched_yield,
        libc::SYS_clock_gettime,
        libc::SYS_gettimeofday,
        libc::SYS_getrandom,
        libc::SYS_sigaltstack,
        libc::SYS_rt_sigprocmask,
        libc::SYS_rt_sigreturn,
        libc::SYS_exit,
        libc::SYS_exit_group,
    ];

    /// Closes whatever the server's own parent left open: all but the three standard streams.
    pub fn close_inherited_files() {
        // SAFETY: the worker has just started, and owns no other descriptor.
        unsafe { libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, 0) };
    }

    /// Denies files and TCP through Landlock. Returns whether the kernel enforces any of it.
    pub fn deny_files() -> Result<bool, landlock::RulesetError> {
        let rules = Ruleset::default()
            .handle_access(AccessFs::from_all(ABI::V5))?
            .handle_access(AccessNet::from_all(ABI::V5))?;
        let status = rules.create()?.restrict_self()?;
        Ok(status.ruleset != RulesetStatus::NotEnforced)
    }

    pub fn deny_system_calls() -> anyhow::Result<()> {
        #[allow(
            clippy::useless_conversion,
            reason = "`c_long` has 32 bits on some targets"
        )]
        let allowed = ALLOWED
            .into_iter()
            .map(|call| (i64::from(call), Vec::new()))
            .collect();
        let refused = SeccompAction::Errno(libc::EPERM as u32);
        let architecture = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(allowed, refused, SeccompAction::Allow, architecture)?;
        let program = BpfProgram::try_from(filter)?;
        seccompiler::apply_filter_all_threads(&program)?;
        Ok(())
    }
}
