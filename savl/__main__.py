"""`python -m savl` is the `savl` command."""

from savl.cli.main import main

if __name__ == "__main__":
    main()
