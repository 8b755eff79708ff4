from patternlearn.cli import main

main()
