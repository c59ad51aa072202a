"""Profiles OpenCL, HIP and CUDA work from Python."""

from gputap._command import Error

__all__ = ["Error"]
