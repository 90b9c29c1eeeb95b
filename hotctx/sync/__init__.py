"""What goes beyond one machine. No hook imports this."""
