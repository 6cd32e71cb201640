"""Two samples compared directly: has the data changed, by how much, and where?"""
