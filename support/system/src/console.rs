//! Asks the operating system how the program was started.

/// Whether Windows opened a console for this program alone, as it does at a double click. A shell shares its console,
/// and a GUI gives the program pipes.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot tell who shares a console")]
pub fn was_double_clicked() -> bool {
    use std::io::{self, IsTerminal};

    use windows_sys::Win32::System::Console::GetConsoleProcessList;

    let mut processes = [0; 2];
    // SAFETY: the function writes no more numbers than it is told, and the array holds that many.
    let sharing = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) };
    sharing == 1 && io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Other systems open no terminal at a double click.
#[cfg(not(windows))]
pub fn was_double_clicked() -> bool {
    false
}
