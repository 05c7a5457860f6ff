fn main() -> std::process::ExitCode {
    loopquiz::cli::run()
}
