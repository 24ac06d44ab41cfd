"""Estimators that resist outliers."""
