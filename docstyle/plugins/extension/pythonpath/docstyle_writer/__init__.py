"""The parts of the Writer extension. They find nothing out themselves: the docstyle command does."""
