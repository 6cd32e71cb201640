"""What people run today to compare two tables. Usage: drift_peers.py NAME BEFORE AFTER"""

import os
import sys

import pandas as pd


def scipy_loop(before, after):
    import scipy.stats

    found = {}
    for name in before.columns:
        if pd.api.types.is_numeric_dtype(before[name]):
            found[name] = scipy.stats.ks_2samp(before[name].dropna(), after[name].dropna()).pvalue
        else:
            counts = pd.concat([each[name].value_counts() for each in (before, after)], axis=1)
            found[name] = scipy.stats.chi2_contingency(counts.fillna(0)).pvalue
    return found


def with_evidently(before, after):
    os.environ["DO_NOT_TRACK"] = "1"
    from evidently import Report
    from evidently.presets import DataDriftPreset

    return Report([DataDriftPreset()]).run(current_data=after, reference_data=before).json()


if __name__ == "__main__":
    name, *paths = sys.argv[1:]
    print(globals()[name](*map(pd.read_csv, paths)))
