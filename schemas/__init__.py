"""The records that pass between corefbeam's steps, as Python types and Arrow schemas."""
