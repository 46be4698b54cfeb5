"""`python -m gesture_studio` is the same as the `gesture-studio` command."""

from gesture_studio.cli.main import main

if __name__ == "__main__":
    main()
