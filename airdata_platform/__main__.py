from airdata_platform.cli.main import main

main()
