"""Work on any number of files in bounded memory: here, in worker processes, or on a Dask cluster."""
