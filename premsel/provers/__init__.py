"""The provers, and running them within limits."""
