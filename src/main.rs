fn main() -> std::process::ExitCode {
    ridgeline::cli::main()
}
