"""The measurements behind `empire benchmark`."""
