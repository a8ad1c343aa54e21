package team

import "lastpiece/enginepool/remote"

const MaxContributorName = maxContributorName

var FreeOldName = freeOldName

func (t *Team) ResultStore() remote.ResultStore { return results{t} }
func (t *Team) Hub() *remote.Hub                { return t.hub }
