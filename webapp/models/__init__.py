"""The core: table → sample → design → estimator → fit. It knows no address, page or cache."""
