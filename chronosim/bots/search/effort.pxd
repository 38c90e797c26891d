# A header: its settings become a C struct.
