from pursuit.cli.collector import collect_less


def command() -> None:
    """Compile the rules and all built-in agents now, and print where the code is kept."""
    from pursuit.compiling import compile_kernels

    collect_less()
    print(compile_kernels())
