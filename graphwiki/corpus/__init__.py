"""The linked pages of a wiki: looking one up, reading it, the outline and the glossary."""
