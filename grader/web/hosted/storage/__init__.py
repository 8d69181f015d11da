"""The class's database: its tables, connections, migrations and backups."""
