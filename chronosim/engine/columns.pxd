# A header: its rows become C structs.
