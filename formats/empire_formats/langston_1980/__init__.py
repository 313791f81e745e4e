"""The data files of Peter Langston's Empire, in its Export Version of 16 June 1980."""
