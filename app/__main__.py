from sightwalk.app.cli import main

main()
