"""What evaluators are asked."""
