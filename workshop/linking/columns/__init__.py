"""The columns of a table: hers, which hold the names and their details, and those that linking adds."""
