"""Start dbt and airdata as forks of a process that has imported them already, which saves seconds each time.

    test ──► client.py ──► server.py ──► the fork, with the client's arguments, environment, folder and streams

`Airdata.start`, the tests of Ctrl-C and the UI start both as a user's command does.
"""
