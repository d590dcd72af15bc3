"""Dates, periods and other quantities, read from plain text."""
