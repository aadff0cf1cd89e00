cores: all
scheduler: greedy
rerun-incomplete: true
max-checksum-file-size: 1GB
