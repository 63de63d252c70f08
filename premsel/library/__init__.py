"""Facts, goals and scopes, whatever format they were read from."""
