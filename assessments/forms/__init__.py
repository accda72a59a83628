"""The pages' forms. They check only the shape of what was typed: the domain functions hold the rules."""
