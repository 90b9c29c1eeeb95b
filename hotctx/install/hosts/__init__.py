"""What installing needs to know of each agent."""
