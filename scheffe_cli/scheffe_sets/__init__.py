"""Where one candidate exceeds another, and the mass that each has there."""
