from maptools.cli import main

main()
