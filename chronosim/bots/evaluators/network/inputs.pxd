# A header: its numbers and structs become C ones.
