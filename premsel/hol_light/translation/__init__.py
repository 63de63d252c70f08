"""From polymorphic higher-order logic to first-order problems."""
