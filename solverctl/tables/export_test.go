package tables

const DeferredProbes = deferredProbes
