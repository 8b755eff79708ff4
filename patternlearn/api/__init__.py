"""The public names beyond `Project`, by topic. The pages and the commands import nothing else."""
