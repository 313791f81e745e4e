"""The commands of the deity, who keeps the world."""
