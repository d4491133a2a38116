"""The pieces of the Model page: its fields, its list of parts and its tools in the plan."""
