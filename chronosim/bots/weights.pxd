# A header: the weights become a C struct.
