/// Each print passes through many image-sized buffers, which the system allocator would map anew.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ridgeline::cli::main()
}
