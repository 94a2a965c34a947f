"""Practising alone: the workspace, progress, watch mode, pictures, notebooks and the daily round."""
