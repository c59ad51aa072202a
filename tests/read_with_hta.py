"""Prints as JSON what Holistic Trace Analysis makes of each directory of traces that is named.
With --all first, it also runs the analyses that fail with pandas 3."""

import json
import logging
import sys
import warnings

from hta.trace_analysis import TraceAnalysis

WITH_ALL = sys.argv[1] == "--all"


def rows(frame):
    return [] if frame is None else json.loads(frame.to_json(orient="records"))


def critical_path(analysis, rank):
    graph, found = analysis.critical_path_analysis(rank=rank, annotation="", instance_id=None)
    assert found
    parts = graph.get_critical_path_breakdown()
    return parts.groupby("bound_by")["duration"].sum().astype(float).to_dict()


def of_rank(analysis, rank):
    queued = analysis.get_queue_length_time_series([rank])[rank]["queue_length"]
    bandwidth = analysis.get_memory_bw_time_series([rank]).get(rank)
    annotated = analysis.get_gpu_kernels_with_user_annotations(rank)
    commands = analysis.t.get_trace(rank).query("stream > 0")
    return {
        "idle": rows(analysis.get_idle_time_breakdown([rank], visualize=False)[0]),
        "launches": rows(analysis.get_cuda_kernel_launch_stats([rank], visualize=False)[rank]),
        "queued": [int(queued.min()), int(queued.max())],
        "bandwidth": rows(bandwidth),
        "annotated": annotated is not None and int((annotated["user_annotation"] >= 0).sum()),
        "steps": commands["iteration"].astype(int).tolist(),
        "path": WITH_ALL and critical_path(analysis, rank),
    }


def of_operators(analysis):
    """These fail where there is no operator, or no communication."""
    if "aten::linear" not in analysis.t.symbol_table.sym_index:
        return None
    find = analysis.get_frequent_cuda_kernel_sequences
    sequences = find("aten::linear", ".", visualize=False) if WITH_ALL else None
    stragglers = analysis.get_potential_stragglers(num_candidates=1)
    return {"sequences": rows(sequences), "stragglers": [int(rank) for rank in stragglers]}


def analyse(directory):
    analysis = TraceAnalysis(trace_dir=directory)
    kernels = analysis.get_gpu_kernel_breakdown(
        visualize=False, num_kernels=10**6, include_memory_kernels=True
    )[1]
    return {
        "time": rows(analysis.get_temporal_breakdown(visualize=False)),
        "kernels": rows(kernels),
        "overlap": rows(analysis.get_comm_comp_overlap(visualize=False)),
        "ranges": rows(analysis.get_gpu_user_annotation_breakdown(False, visualize=False)),
        "device_ranges": rows(analysis.get_gpu_user_annotation_breakdown(visualize=False)),
        "steps": [int(step) for step in analysis.get_profiler_steps()],
        "ranks": {rank: of_rank(analysis, rank) for rank in analysis.t.get_ranks()},
        "operators": of_operators(analysis),
    }


if __name__ == "__main__":
    logging.disable()
    warnings.simplefilter("ignore")
    print(json.dumps({directory: analyse(directory) for directory in sys.argv[1 + WITH_ALL :]}))
