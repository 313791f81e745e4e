"""The turn clock, the calendar and victory."""
